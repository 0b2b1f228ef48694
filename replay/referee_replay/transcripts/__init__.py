"""A match as plain text: `reading` parses it, `checking` judges it, and `writing` prints it from a log."""
