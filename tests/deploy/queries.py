"""Every shipped PromQL query, in a form that finds data on a healthy service."""

import re

from tests.deploy import shipped

_VARIABLES = {
    "$__rate_interval": "1m",
    "$__range": "6h",
    "$namespace": ".*",
    "<<.Series>>": "venire_requests_in_flight",
    "<<.LabelMatchers>>": 'job="venire-api"',
    "<<.GroupBy>>": "instance",
}


def every_query():
    panels = shipped.dashboard()["panels"]
    queries = [target["expr"] for panel in panels for target in panel.get("targets", ())]
    for rule in shipped.read_yaml("kubernetes/monitoring/adapter-values.yaml")["rules"]["custom"]:
        queries += [rule["seriesQuery"], rule["metricsQuery"]]
    for rule in shipped.alerts().values():
        queries += _measures(rule["expr"])
    return set(map(_filled_in, queries))


def metrics_in(query):
    return set(re.findall(r"\b(?:venire_\w+|up)\b", query))


def _measures(alert):
    """What each of an alert's conditions measures. With its threshold, a typo would look calm."""
    conditions = re.split(r"\n(?:and|unless) ", alert.strip())
    return [re.fullmatch(r"(?s)(.+) (?:>|<|==) [\d.]+", each)[1] for each in conditions]


def _filled_in(query):
    for variable, value in _VARIABLES.items():
        query = query.replace(variable, value)
    return query
