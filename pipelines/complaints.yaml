name: complaints
description: Messages to a bike-share service, each with one to three labels

dataset:
  file: complaints/cases.csv

generate:
  prompts:
    basic: file://complaints/basic.txt
    defined: file://complaints/defined.txt
  models: [claude-haiku-5-5]

grade:
  # Too lenient to stand alone: an extra label passes, and so does "not Bike Damage".
  - type: contains-all
    value: "{{labels}}"
  # Exactly these labels, in any order.
  - type: set-equals
    value: "{{labels}}"

aggregate:
  group_by: [kind]

select:
  min_pass_rate: 0.9

simulate: file://complaints/replies.yaml
