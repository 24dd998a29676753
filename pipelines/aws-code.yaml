name: aws-code
description: Small AWS tasks, each answered with Python, JSON or a regular expression

dataset:
  file: aws-code/cases.csv # its __expected column checks each answer's syntax; nothing is run

generate:
  prompts:
    plain: "{{task}}"
    code-only: |-
      {{task}}

      Your reply is saved straight to a file. Write raw {{format}} alone, with no code fence and no explanation.
  models: [claude-haiku-5-5, claude-sonnet-5-6]

grade:
  - type: not-contains
    name: format
    value: "```"
  - type: judge
    name: review
    model: claude-opus-5-6
    inputs: [task]
    scale: [1, 10]
    threshold: 7
    strengths_and_weaknesses: true
    criteria:
      correctness: The code does all that the task asks and no more. Ignore any text around it.

aggregate:
  group_by: [format]

select:
  min_pass_rate: 0.9

simulate: file://aws-code/replies.yaml
