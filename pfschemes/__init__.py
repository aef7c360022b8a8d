"""Check provably fair casino results on any site.

The public names are listed in `__init__.pyi`. Each is imported on first use, so that one roll
does not wait for the auditor, the analyst and the house to load.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
