const PIPELINE = `# yaml-language-server: $schema=pipeline.schema.json
name: tickets
description: Route a support ticket to the right team

dataset:
  file: cases.csv # its columns are variables

generate:
  prompts:
    plain: "Which team should handle this ticket? {{ticket}}"
    strict: |
      Route this ticket. Answer with one word: billing, shipping or technical.
      <ticket>{{ticket}}</ticket>
  models: [claude-haiku-5-5, claude-sonnet-5-6]

grade:
  - type: equals
    value: "{{team}}"

aggregate:
  group_by: [team]

select:
  min_pass_rate: 0.9 # the winner is the cheapest per success at or above this

smoke: { cases: 3, prompts: [strict], models: [claude-haiku-5-5] }

monitor: # \`evalpipe monitor\` grades a sample of each day's log, which has the columns ticket and output
  traffic: logs/{date}.jsonl
  grade:
    - { type: llm-rubric, inputs: [ticket], value: Names the one team that should handle the ticket. }

# Replies for --simulate only. Delete this when the pipeline is your own.
simulate:
  - { contains: Names the one team, reply: { explanation: The team fits., cannot_tell: false, pass: true } }
  - { lacks: one word, reply: The support team should look at this. }
  - { contains: charged, reply: billing }
  - { contains: parcel, reply: shipping }
  - { reply: technical }
`;

const CASES = `id,ticket,team
double-charge,I was charged twice for March.,billing
wrong-plan,You charged me for a plan that I cancelled.,billing
late,My parcel is a week late.,shipping
damaged,"The parcel arrived crushed, with the lamp in pieces.",shipping
crash,The app closes when I open the settings.,technical
reset,The link to reset my password gives a blank page.,technical
`;

export const STARTER_FILES = { 'pipeline.yaml': PIPELINE, 'cases.csv': CASES };
