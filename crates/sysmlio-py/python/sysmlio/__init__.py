"""Load, write and navigate OMG SysML v2 models.

model = sysmlio.load("drone.sysml")
for part in model.all("PartUsage"):
    print(part.qualified_name)
"""

from . import views
from ._errors import (
    NOT_AVAILABLE,
    EditError,
    IncompleteModelWarning,
    LossWarning,
    NotAvailable,
    NotAvailableError,
    ReadError,
    RemovedElementError,
    ServerError,
    SysmlError,
    UnknownNameError,
)
from ._files import Stream, iter_elements, load
from ._native import (
    Change,
    Diff,
    Evaluation,
    Finding,
    Listing,
    Model,
    Occurrence,
    Place,
    PropertyChange,
    Report,
    Total,
    UnresolvedReference,
    diff,
    pull,
)
from ._native import __version__ as __version__
from .views import Element

__all__ = [
    "NOT_AVAILABLE",
    "Change",
    "Diff",
    "EditError",
    "Element",
    "Evaluation",
    "Finding",
    "IncompleteModelWarning",
    "Listing",
    "LossWarning",
    "Model",
    "NotAvailable",
    "NotAvailableError",
    "Occurrence",
    "Place",
    "PropertyChange",
    "ReadError",
    "RemovedElementError",
    "Report",
    "ServerError",
    "Stream",
    "SysmlError",
    "Total",
    "UnknownNameError",
    "UnresolvedReference",
    "diff",
    "iter_elements",
    "load",
    "pull",
    "views",
]
