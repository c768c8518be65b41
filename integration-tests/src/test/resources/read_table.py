"""Usage: read_table.py SANDBOX_JSON NAMESPACE.TABLE OUTPUT. Writes the table's rows as JSON."""

import datetime
import json
import sys
from pathlib import Path

import pyarrow
from pyiceberg.catalog.rest import RestCatalog


def plain(value, kind):
    """Single values become text, so that JSON's numbers round nothing."""
    if value is None:
        return None
    if pyarrow.types.is_map(kind):
        return dict(value)
    if isinstance(value, list):
        return [plain(item, kind.value_type) for item in value]
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, datetime.date):
        return value.isoformat()
    return str(value)


sandbox, name, output = sys.argv[1:]
catalog = RestCatalog("sandbox", **json.loads(Path(sandbox).read_text())["catalog"])
table = catalog.load_table(name).scan().to_arrow()
rows = [[plain(row[field.name], field.type) for field in table.schema] for row in table.to_pylist()]
Path(output).write_text(json.dumps(rows))
