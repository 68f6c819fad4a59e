"""Small SARIF reports."""


def result(**fields):
    place = {"artifactLocation": {"uri": "app.c"}, "region": {"startLine": 3}}
    return {"message": {"text": "bad"}, "locations": [{"physicalLocation": place}], **fields}


def run(*found, name="Scan", **fields):
    return {"tool": {"driver": {"name": name}}, "results": list(found), **fields}


def report(*runs):
    return {"version": "2.1.0", "runs": list(runs)}


ERROR = result(ruleId="A1", level="error")
WARNING = result(ruleId="B2")
