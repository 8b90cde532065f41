"""The `pitchnet` commands, one to a module.

Each module has `add_arguments(parser)`, which defines the command's flags; `run(args)`, which does
the command and returns its exit status; and `EXAMPLES`, which ends its `--help`.
"""
