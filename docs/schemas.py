"""Write the JSON Schemas of a verdict and of the config: python docs/schemas.py"""

import json
from dataclasses import fields
from pathlib import Path

from pydantic import TypeAdapter

from holdsup.core.records import EXIT_CODES, VERDICT_SCHEMA, CheckResult, Json, Verdict
from holdsup.verdicts.config.model import Config


def schemas() -> dict[str, Json]:
    verdict = TypeAdapter(Verdict).json_schema()
    verdict["properties"] |= {
        "schema": {"const": VERDICT_SCHEMA},
        "exit_code": {"enum": list(EXIT_CODES.values())},
    }
    verdict["required"] += ["schema", "id", "exit_code"]
    for unstored in (each for each in fields(CheckResult) if not each.metadata.get("stored", True)):
        del verdict["$defs"]["CheckResult"]["properties"][unstored.name]
    return {"verdict": verdict, "config": TypeAdapter(Config).json_schema()}


if __name__ == "__main__":
    for name, schema in schemas().items():
        path = Path(__file__).with_name(f"{name}.schema.json")
        path.write_text(json.dumps(schema, indent=1) + "\n")
