"""One module a command, each with `add_arguments(parser)`, `run(args)` and `EXAMPLES`."""
