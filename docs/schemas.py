"""Write the JSON Schemas of a verdict and of the config: python docs/schemas.py"""

import json
from dataclasses import fields, is_dataclass
from pathlib import Path

from pydantic import TypeAdapter

from holdsup.core import records
from holdsup.core.records import EXIT_CODES, VERDICT_SCHEMA, Json, Verdict
from holdsup.verdicts.config.model import Config


def drop_unstored(schema: Json) -> None:
    """Leave out the fields that are not in the JSON, and the types that only they have."""
    for name, described in {"Verdict": schema, **schema["$defs"]}.items():
        record = getattr(records, name)
        for field in fields(record) if is_dataclass(record) else ():
            if not field.metadata.get("stored", True):
                del described["properties"][field.name]
    for name in ("Scope", "ScopeKind", "Reason", "ReasonKind"):
        schema["$defs"].pop(name, None)


def schemas() -> dict[str, Json]:
    verdict = TypeAdapter(Verdict).json_schema()
    verdict["properties"] |= {
        "schema": {"const": VERDICT_SCHEMA},
        "exit_code": {"enum": list(EXIT_CODES.values())},
    }
    verdict["required"] += ["schema", "id", "exit_code"]
    drop_unstored(verdict)
    return {"verdict": verdict, "config": TypeAdapter(Config).json_schema()}


if __name__ == "__main__":
    for name, schema in schemas().items():
        path = Path(__file__).with_name(f"{name}.schema.json")
        path.write_text(json.dumps(schema, indent=1) + "\n")
