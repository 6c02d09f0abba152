"""Play Haymaker from Python.

    async with connect(link) as fight:
        async for prompt in fight.prompts():
            await fight.answer(prompt)

What is named here is the public interface. The modules beneath are not.
"""

from haymaker.kernel.plans.terms import Plan, PlanStep
from haymaker.kernel.prompts import Option
from haymaker.kernel.records import Head
from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.views import Prompt
from haymaker.log.receipts import Receipt
from haymaker_client.aliases import alias_modules
from haymaker_client.campaigns import Campaign
from haymaker_client.errors import Diverged, Tampered, Unreachable
from haymaker_client.events import Event, Notice, Update
from haymaker_client.links import Link
from haymaker_client.live import LiveFight, connect
from haymaker_client.server import Created, Server

News = Update
alias_modules(
    __name__,
    evidence=("recorder", {"Evidence": "ReceiptRecorder"}),
    line=("connection", {"Line": "Connection", "pause_before": "backoff_delay"}),
    news=("events", {"News": "Update"}),
    orders=("commands", {"Order": "PendingCommand"}),
)

__all__ = [
    "Campaign",
    "Code",
    "Created",
    "Diverged",
    "Event",
    "Head",
    "Link",
    "LiveFight",
    "News",
    "Notice",
    "Option",
    "Plan",
    "PlanStep",
    "Prompt",
    "Receipt",
    "Refusal",
    "Server",
    "Tampered",
    "Unreachable",
    "Update",
    "connect",
]
