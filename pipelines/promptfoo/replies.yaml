# Scripted replies for --simulate. They say nothing of real models. The first entry that matches answers.
- { contains: points failure, reply: "The 08:15 to the airport will now leave at 08:40 because of a points failure." }
- { contains: no driver, reply: "The 17:05 to the harbour is cancelled. Your ticket is valid on the 17:35." }
- { contains: roof is being repaired, reply: "The 12:30 to the university leaves from platform 4, not platform 1." }
- { model: haiku-4-5, contains: valley line, reply: "The valley line is closed from 22:00 until morning. Buses call at every station." }
- { contains: valley line, reply: "The valley line is closed from 22:00 tonight until 05:30. Buses call at every station." }
