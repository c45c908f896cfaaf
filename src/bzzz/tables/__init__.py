"""Games in progress: seats, keys, prompts, clocks and storage. Nothing here knows of HTTP."""
