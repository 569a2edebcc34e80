"""Starts the pca-lens command."""

import gc


def run() -> int:
    # Modules last to the end. Searching them for garbage is a sixth of a small table's time.
    gc.disable()
    from pca_lens.cli import main

    gc.freeze()
    gc.enable()
    return main()


if __name__ == "__main__":
    raise SystemExit(run())
