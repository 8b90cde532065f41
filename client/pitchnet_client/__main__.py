"""The entry point of the `pitchnet` command and of `python -m pitchnet_client`.

The rest of the client is imported inside `main`, so that Ctrl-C is caught even while it loads.
"""

import sys


def main() -> int:
    """Run the command line and return its exit status, which is 130 after Ctrl-C."""
    try:
        from pitchnet_client.runtime.interrupts import install_ctrl_c_handler

        install_ctrl_c_handler()
        from pitchnet_client import cli

        return cli.main()
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
