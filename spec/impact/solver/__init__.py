"""The engine under ``mdp`` and ``planner``: exact values of decision processes, quickly."""
