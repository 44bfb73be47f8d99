"""Findings and coverage as lines of text, and findings as SARIF 2.1.0."""

import hashlib
import math
import os
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from codegloss.comments.findings import RULES, Coverage, Finding


def finding_line(finding: Finding) -> str:
    rule = f"{finding.rule} (advice)" if finding.is_advice else finding.rule
    return f"{finding.path}:{finding.line}: {rule}: {finding.name}: {finding.message}"


def coverage_line(coverage: Coverage) -> str:
    percent = math.floor(coverage.percent * 10) / 10  # so that 100.0% means all
    return f"{coverage.path}: {coverage.documented} of {coverage.functions} public functions documented ({percent}%)"


def sarif(findings: Sequence[Finding], coverage: Sequence[Coverage]) -> dict[str, Any]:
    rules = [{"id": rule, "shortDescription": {"text": text}} for rule, text in RULES.items()]
    run = {
        "tool": {"driver": {"name": "codegloss", "version": version("codegloss"), "rules": rules}},
        "results": [_result(finding) for finding in findings],
        "properties": {"coverage": [each._asdict() for each in (*coverage, Coverage.total(coverage))]},
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _result(finding: Finding) -> dict[str, Any]:
    uri = _uri(Path(finding.path).absolute())
    identity = ascii((uri, finding.name, finding.rule, finding.subject))
    location = {
        "physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": finding.line}},
        "logicalLocations": [{"fullyQualifiedName": finding.name, "kind": "function"}],
    }
    return {
        "ruleId": finding.rule,
        "ruleIndex": list(RULES).index(finding.rule),
        "level": "note" if finding.is_advice else "warning",
        "message": {"text": f"{finding.name}: {finding.message}"},
        "locations": [location],
        "partialFingerprints": {"codegloss/v1": hashlib.sha256(identity.encode()).hexdigest()[:32]},
    }


def _uri(path: Path) -> str:
    if path.is_relative_to(Path.cwd()):
        return quote(os.fsencode(path.relative_to(Path.cwd()).as_posix()))
    return path.as_uri()
