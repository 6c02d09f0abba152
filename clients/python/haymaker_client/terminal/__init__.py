"""The terminal client that `haymaker play` runs."""

from haymaker_client.aliases import alias_modules

alias_modules(
    __name__,
    inquiries=("commands.queries", {}),
    sitting=("repl", {"Sitting": "Repl"}),
    story=("event_log", {"told": "event_lines", "noticed": "notice_line", "ending": "ending_line"}),
    visit=("app", {"visit": "run_terminal", "Wishes": "TerminalOptions"}),
    wording=("commands.command_parser", {}),
)
