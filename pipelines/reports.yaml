name: reports
description: The owner, deadline and main risk of a project report

dataset:
  file: reports/cases.jsonl

generate:
  prompts:
    before: file://reports/before.txt
    after: file://reports/after.txt # adds one line, which says when to answer null
  models: [claude-haiku-4-5, claude-sonnet-5-6, claude-opus-5-6]
  output_schema:
    type: object
    properties:
      owner: { type: [string, "null"] }
      deadline: { type: [string, "null"] }
      risk: { enum: [budget, compliance, schedule, staffing, supplier, technical, null] }
    required: [owner, deadline, risk]
    additionalProperties: false

grade:
  - { type: equals, field: owner, value: "{{expected_owner}}" }
  - { type: equals, field: deadline, value: "{{expected_deadline}}" }
  - { type: equals, field: risk, value: "{{expected_risk}}" }

aggregate:
  group_by: [type]

select:
  min_pass_rate: 0.9

smoke:
  cases: 10
  min_pass_rate: 0.88
  prompts: [after]
  models: [claude-haiku-4-5]

monitor:
  traffic: "reports/traffic/{date}.jsonl"
  sample_rate: 0.05
  grade:
    - type: llm-rubric
      name: supported
      model: claude-opus-5-6
      inputs: [report]
      value: >-
        The owner, deadline and risk are each borne out by the report,
        and a field is null exactly when the report does not state it.

simulate: file://reports/replies.yaml
