name: summaries
description: Short summaries of long articles for grade-school readers

dataset:
  file: summaries/cases.csv

generate:
  prompts:
    basic: "Summarize this article: {{article}}"
    audience: "Summarize this article for grade-school readers: {{article}}"
    guided: file://summaries/guided.txt
  models: [claude-haiku-5-5, claude-sonnet-5-6]

grade:
  - type: word-count
    value: { max: 80 }
  - type: judge
    name: quality
    model: claude-opus-5-6
    scale: [1, 5]
    threshold: 4.5 # on the mean of the three criteria
    criteria:
      conciseness:
        1: Rambles, repeats itself or dwells on side points.
        3: Has the main ideas, with sentences that could go.
        5: Every sentence carries a main idea.
      accuracy:
        1: Contradicts the article or misses its point.
        3: Mostly faithful, with a slip that could mislead.
        5: Faithful to the article throughout.
      tone:
        1: Written for specialists.
        3: A ten-year-old would stumble on some words.
        5: A ten-year-old can follow every sentence.

aggregate:
  group_by: [topic]

select:
  min_pass_rate: 0.9

simulate: file://summaries/replies.yaml
