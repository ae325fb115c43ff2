{"version": 1, "spec": "summed", "calls": 60, "row": {"A": "10", "B": "1"}}
{"version": 1, "spec": "summed", "calls": 35, "row": {"A": "20", "B": "3"}}
{"version": 1, "spec": "summed", "calls": 5, "row": {"A": "20", "B": "1"}}
