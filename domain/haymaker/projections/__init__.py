"""Works out summaries, timelines and transcripts from a log."""
