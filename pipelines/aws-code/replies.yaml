# Scripted replies for --simulate. They say nothing of real models. The first entry that matches answers.

# The judge
- { contains: ["correctness:", "list_objects_v2(Bucket"], reply: { strengths: "Short, and right for the simplest input.", weaknesses: "Stops at 1,000 keys and fails on an empty bucket.", explanation: It misses part of the task., cannot_tell: false, marks: { correctness: 4 } } }
- { contains: ["correctness:", "s3:*"], reply: { strengths: "Short, and right for the simplest input.", weaknesses: "s3:* also allows writing and deleting.", explanation: It misses part of the task., cannot_tell: false, marks: { correctness: 3 } } }
- { contains: ["correctness:", "{8,17}"], reply: { strengths: "Short, and right for the simplest input.", weaknesses: Also accepts every length from 9 to 16., explanation: It misses part of the task., cannot_tell: false, marks: { correctness: 5 } } }
- { contains: ["correctness:", "Write a function region_of(arn)"], reply: { strengths: Returns None for global services., weaknesses: A malformed ARN raises a bare IndexError., explanation: It does what the task asks., cannot_tell: false, marks: { correctness: 9 } } }
- { contains: ["correctness:", "Write a function split_s3_uri(uri)"], reply: { strengths: Keeps slashes inside the key., weaknesses: Does not check the scheme., explanation: It does what the task asks., cannot_tell: false, marks: { correctness: 9 } } }
- { contains: ["correctness:", "Write a function all_keys(s3,"], reply: { strengths: Follows every page and copes with an empty bucket., weaknesses: Holds all keys in memory., explanation: It does what the task asks., cannot_tell: false, marks: { correctness: 9 } } }
- { contains: ["correctness:", Write a Lambda handler], reply: { strengths: Reads the event in its documented shape., weaknesses: One bad body fails the whole batch., explanation: It does what the task asks., cannot_tell: false, marks: { correctness: 8 } } }
- { contains: ["correctness:", Write an IAM policy], reply: { strengths: Grants one action on one bucket., weaknesses: The statement has no Sid., explanation: It does what the task asks., cannot_tell: false, marks: { correctness: 10 } } }
- { contains: ["correctness:", Write the trust policy], reply: { strengths: Trusts the Lambda service alone., weaknesses: The statement has no Sid., explanation: It does what the task asks., cannot_tell: false, marks: { correctness: 10 } } }
- { contains: ["correctness:", Write an EventBridge event], reply: { strengths: "Filters on source, event type and state.", weaknesses: Nothing of substance., explanation: It does what the task asks., cannot_tell: false, marks: { correctness: 10 } } }
- { contains: ["correctness:", Write an S3 lifecycle], reply: { strengths: Limits the rule to the prefix., weaknesses: Leaves old versions in a versioned bucket., explanation: It does what the task asks., cannot_tell: false, marks: { correctness: 9 } } }
- { contains: ["correctness:", Write a regular expression that matches a whole EC2], reply: { strengths: Accepts exactly the two lengths., weaknesses: Nothing of substance., explanation: It does what the task asks., cannot_tell: false, marks: { correctness: 10 } } }
- { contains: ["correctness:", Write a regular expression that matches a whole AWS], reply: { strengths: "Anchored, and keeps leading zeros.", weaknesses: Rejects the hyphenated form that the console shows., explanation: It does what the task asks., cannot_tell: false, marks: { correctness: 9 } } }
- { contains: ["correctness:", Write a regular expression that matches the ARN], reply: { strengths: Captures the name and limits its length., weaknesses: Covers the aws partition only., explanation: It does what the task asks., cannot_tell: false, marks: { correctness: 8 } } }
- { contains: ["correctness:", Write a regular expression that matches the default], reply: { strengths: Follows the rules for function names., weaknesses: Misses the log groups of edge functions., explanation: It does what the task asks., cannot_tell: false, marks: { correctness: 9 } } }

# Haiku's flawed answers
- { model: haiku, contains: ["Write a function all_keys(s3,", no code fence], reply: "def all_keys(s3, bucket):\n    return [item[\"Key\"] for item in s3.list_objects_v2(Bucket=bucket)[\"Contents\"]]" }
- { model: haiku, contains: "Write a function all_keys(s3,", reply: "Here is one way to do it:\n\n```python\ndef all_keys(s3, bucket):\n    return [item[\"Key\"] for item in s3.list_objects_v2(Bucket=bucket)[\"Contents\"]]\n```" }
- { model: haiku, contains: [Write an IAM policy, no code fence], reply: "{\"Version\": \"2012-10-17\", \"Statement\": [{\"Effect\": \"Allow\", \"Action\": \"s3:*\", \"Resource\": \"arn:aws:s3:::example-reports/*\"}]}" }
- { model: haiku, contains: Write an IAM policy, reply: "Here is one way to do it:\n\n```json\n{\"Version\": \"2012-10-17\", \"Statement\": [{\"Effect\": \"Allow\", \"Action\": \"s3:*\", \"Resource\": \"arn:aws:s3:::example-reports/*\"}]}\n```" }
- { model: haiku, contains: [Write a regular expression that matches a whole EC2, no code fence], reply: "^i-[0-9a-f]{8,17}$" }
- { model: haiku, contains: Write a regular expression that matches a whole EC2, reply: "Here is one way to do it:\n\n```regex\n^i-[0-9a-f]{8,17}$\n```" }

# code-only: the code alone
- { contains: ["Write a function region_of(arn)", no code fence], reply: "def region_of(arn):\n    return arn.split(\":\", 5)[3] or None" }
- { contains: ["Write a function split_s3_uri(uri)", no code fence], reply: "def split_s3_uri(uri):\n    bucket, _, key = uri.removeprefix(\"s3://\").partition(\"/\")\n    return bucket, key" }
- { contains: ["Write a function all_keys(s3,", no code fence], reply: "def all_keys(s3, bucket):\n    pages = s3.get_paginator(\"list_objects_v2\").paginate(Bucket=bucket)\n    return [item[\"Key\"] for page in pages for item in page.get(\"Contents\", [])]" }
- { contains: [Write a Lambda handler, no code fence], reply: "import json\n\ndef handler(event, context):\n    return [json.loads(record[\"body\"]) for record in event[\"Records\"]]" }
- { contains: [Write an IAM policy, no code fence], reply: "{\"Version\": \"2012-10-17\", \"Statement\": [{\"Effect\": \"Allow\", \"Action\": \"s3:GetObject\", \"Resource\": \"arn:aws:s3:::example-reports/*\"}]}" }
- { contains: [Write the trust policy, no code fence], reply: "{\"Version\": \"2012-10-17\", \"Statement\": [{\"Effect\": \"Allow\", \"Principal\": {\"Service\": \"lambda.amazonaws.com\"}, \"Action\": \"sts:AssumeRole\"}]}" }
- { contains: [Write an EventBridge event, no code fence], reply: "{\"source\": [\"aws.ec2\"], \"detail-type\": [\"EC2 Instance State-change Notification\"], \"detail\": {\"state\": [\"stopped\"]}}" }
- { contains: [Write an S3 lifecycle, no code fence], reply: "{\"Rules\": [{\"ID\": \"expire-logs\", \"Status\": \"Enabled\", \"Filter\": {\"Prefix\": \"logs/\"}, \"Expiration\": {\"Days\": 30}}]}" }
- { contains: [Write a regular expression that matches a whole EC2, no code fence], reply: "^i-(?:[0-9a-f]{8}|[0-9a-f]{17})$" }
- { contains: [Write a regular expression that matches a whole AWS, no code fence], reply: "^[0-9]{12}$" }
- { contains: [Write a regular expression that matches the ARN, no code fence], reply: "^arn:aws:sqs:[a-z0-9-]+:[0-9]{12}:([A-Za-z0-9_-]{1,80})$" }
- { contains: [Write a regular expression that matches the default, no code fence], reply: "^/aws/lambda/[A-Za-z0-9_-]{1,64}$" }

# plain: the same code, fenced and introduced
- { contains: "Write a function region_of(arn)", lacks: graded_output, reply: "Here is one way to do it:\n\n```python\ndef region_of(arn):\n    return arn.split(\":\", 5)[3] or None\n```" }
- { contains: "Write a function split_s3_uri(uri)", lacks: graded_output, reply: "Here is one way to do it:\n\n```python\ndef split_s3_uri(uri):\n    bucket, _, key = uri.removeprefix(\"s3://\").partition(\"/\")\n    return bucket, key\n```" }
- { contains: "Write a function all_keys(s3,", lacks: graded_output, reply: "Here is one way to do it:\n\n```python\ndef all_keys(s3, bucket):\n    pages = s3.get_paginator(\"list_objects_v2\").paginate(Bucket=bucket)\n    return [item[\"Key\"] for page in pages for item in page.get(\"Contents\", [])]\n```" }
- { contains: Write a Lambda handler, lacks: graded_output, reply: "Here is one way to do it:\n\n```python\nimport json\n\ndef handler(event, context):\n    return [json.loads(record[\"body\"]) for record in event[\"Records\"]]\n```" }
- { contains: Write an IAM policy, lacks: graded_output, reply: "Here is one way to do it:\n\n```json\n{\"Version\": \"2012-10-17\", \"Statement\": [{\"Effect\": \"Allow\", \"Action\": \"s3:GetObject\", \"Resource\": \"arn:aws:s3:::example-reports/*\"}]}\n```" }
- { contains: Write the trust policy, lacks: graded_output, reply: "Here is one way to do it:\n\n```json\n{\"Version\": \"2012-10-17\", \"Statement\": [{\"Effect\": \"Allow\", \"Principal\": {\"Service\": \"lambda.amazonaws.com\"}, \"Action\": \"sts:AssumeRole\"}]}\n```" }
- { contains: Write an EventBridge event, lacks: graded_output, reply: "Here is one way to do it:\n\n```json\n{\"source\": [\"aws.ec2\"], \"detail-type\": [\"EC2 Instance State-change Notification\"], \"detail\": {\"state\": [\"stopped\"]}}\n```" }
- { contains: Write an S3 lifecycle, lacks: graded_output, reply: "Here is one way to do it:\n\n```json\n{\"Rules\": [{\"ID\": \"expire-logs\", \"Status\": \"Enabled\", \"Filter\": {\"Prefix\": \"logs/\"}, \"Expiration\": {\"Days\": 30}}]}\n```" }
- { contains: Write a regular expression that matches a whole EC2, lacks: graded_output, reply: "Here is one way to do it:\n\n```regex\n^i-(?:[0-9a-f]{8}|[0-9a-f]{17})$\n```" }
- { contains: Write a regular expression that matches a whole AWS, lacks: graded_output, reply: "Here is one way to do it:\n\n```regex\n^[0-9]{12}$\n```" }
- { contains: Write a regular expression that matches the ARN, lacks: graded_output, reply: "Here is one way to do it:\n\n```regex\n^arn:aws:sqs:[a-z0-9-]+:[0-9]{12}:([A-Za-z0-9_-]{1,80})$\n```" }
- { contains: Write a regular expression that matches the default, lacks: graded_output, reply: "Here is one way to do it:\n\n```regex\n^/aws/lambda/[A-Za-z0-9_-]{1,64}$\n```" }
