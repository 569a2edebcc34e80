"""Everything that a person sees: the app, the command, the exports."""

__version__ = "0.3.0"
