"""What weapons are in any rule set: how they are written, held, dropped, loaded and aimed."""
