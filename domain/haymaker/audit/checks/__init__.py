"""Each module checks a log for one kind of fault."""
