import re


def times_in(text):
    return set(re.findall(r"\b\d{1,2}:\d{2}\b", text))


def get_assert(output, context):
    """Passes a message that has the notice's times and no others."""
    wanted, given = times_in(context["vars"]["notice"]), times_in(output)
    faults = [f"drops {time}" for time in sorted(wanted - given)]
    faults += [f"invents {time}" for time in sorted(given - wanted)]
    return {
        "pass": not faults,
        "score": 0 if faults else 1,
        "reason": "The message " + (" and ".join(faults) or "keeps every time"),
    }
