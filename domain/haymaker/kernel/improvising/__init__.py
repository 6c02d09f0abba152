"""What a GM improvises, in any rule set that takes it up: effects, surprise and free actions."""
