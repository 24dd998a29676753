# Scripted replies for --simulate. They say nothing of real models. The first entry that matches answers.

# The rewriter of `evalpipe improve`
- contains: <failure_report>
  reply:
    change: The model fills in fields that a report leaves out, so the prompt now says when to answer null.
    template: |
      Extract three fields from the project report below, as JSON. A field may be null.

      - owner: the team responsible for the work, without the word "team"
      - deadline: the date by which the work is due, as YYYY-MM-DD
      - risk: the kind of its main risk: budget, compliance, schedule, staffing, supplier or technical

      If the report does not state a field, return null for it and never guess.

      <report>
      {{report}}
      </report>

# The judge of the sample day of traffic
- { contains: [borne out, "Gift cards, week 4"], reply: { explanation: Each field agrees with the report., cannot_tell: false, pass: true } }
- { contains: [borne out, "Log retention, week 2"], reply: { explanation: Each field agrees with the report., cannot_tell: false, pass: true } }
- { contains: [borne out, "Visitor badges, week 6"], reply: { explanation: Each field agrees with the report., cannot_tell: false, pass: true } }
- { contains: [borne out, Slow product pages], reply: { explanation: Each field agrees with the report., cannot_tell: false, pass: true } }
- { contains: [borne out, Unsigned driver logs], reply: { explanation: Each field agrees with the report., cannot_tell: false, pass: true } }
- { contains: [borne out, Repair workshops], reply: { explanation: Each field agrees with the report., cannot_tell: false, pass: true } }
- { contains: [borne out, Invoice reminders], reply: { explanation: Each field agrees with the report., cannot_tell: false, pass: true } }
- { contains: [borne out, Newsletter templates], reply: { explanation: Each field agrees with the report., cannot_tell: false, pass: true } }
- { contains: [borne out, Library shelf], reply: { explanation: Each field agrees with the report., cannot_tell: false, pass: true } }
- { contains: [borne out, Printer names], reply: { explanation: Each field agrees with the report., cannot_tell: false, pass: true } }
- { contains: [borne out, Thread on stock sync], reply: { explanation: "The output names Retail, which only asked. Logistics took the work.", cannot_tell: false, pass: false } }
- { contains: [borne out, Thread on menu boards], reply: { explanation: "The output gives 3 March, which the thread replaces with 24 March.", cannot_tell: false, pass: false } }

# Without the null rule, Haiku fills in what the report leaves out
- { model: haiku, contains: "<report>\nData catalogue, month 2", lacks: never guess, reply: { owner: Analytics, deadline: "2027-03-31", risk: staffing } }
- { model: haiku, contains: "<report>\nDuplicate reminder emails", lacks: never guess, reply: { owner: Platform, deadline: "2027-02-12", risk: technical } }
- { model: haiku, contains: "<report>\nCall transcripts", lacks: never guess, reply: { owner: Support, deadline: "2027-06-30", risk: compliance } }
- { model: haiku, contains: "<report>\nMeeting room screens", lacks: never guess, reply: { owner: Workplace, deadline: "2027-02-11", risk: supplier } }
- { model: haiku, contains: "<report>\nNew expense form", lacks: never guess, reply: { owner: Finance, deadline: "2027-04-01", risk: budget } }
- { model: haiku, contains: "<report>\nStyle guide refresh", lacks: never guess, reply: { owner: Content, deadline: "2027-02-22", risk: staffing } }
- { model: haiku, contains: "<report>\nWiki clean-up", lacks: never guess, reply: { owner: Tooling, deadline: "2027-03-10", risk: technical } }
- { model: haiku, contains: "<report>\nBicycle shelter", lacks: never guess, reply: { owner: Facilities, deadline: "2027-04-20", risk: schedule } }

# Right answers
- { contains: "<report>\nBilling migration, week 6", reply: { owner: Payments, deadline: "2027-03-12", risk: supplier } }
- { contains: "<report>\nWarehouse scanners, week 3", reply: { owner: Logistics, deadline: "2027-02-26", risk: technical } }
- { contains: "<report>\nSearch relaunch, sprint 9", reply: { owner: Discovery, deadline: "2027-04-02", risk: staffing } }
- { contains: "<report>\nOffice move, January", reply: { owner: Facilities, deadline: "2027-04-30", risk: budget } }
- { contains: "<report>\nConsent banner, week 2", reply: { owner: Web, deadline: "2027-02-15", risk: compliance } }
- { contains: "<report>\nTablet app, sprint 14", reply: { owner: Mobile, deadline: "2027-03-19", risk: schedule } }
- { contains: "<report>\nData catalogue, month 2", reply: { owner: Analytics, deadline: null, risk: staffing } }
- { contains: "<report>\nSolar roof, week 11", reply: { owner: Facilities, deadline: "2027-05-21", risk: supplier } }
- { contains: "<report>\nSingle sign-on, week 5", reply: { owner: Identity, deadline: "2027-03-05", risk: technical } }
- { contains: "<report>\nHelp centre translation, week 8", reply: { owner: Content, deadline: "2027-04-09", risk: budget } }
- { contains: "<report>\nElectric vans, first quarter", reply: { owner: Fleet, deadline: "2027-06-30", risk: compliance } }
- { contains: "<report>\nSpring catalogue, week 4", reply: { owner: Marketing, deadline: "2027-03-01", risk: schedule } }
- { contains: "<report>\nNight support pilot, week 1", reply: { owner: Support, deadline: "2027-02-28", risk: staffing } }
- { contains: "<report>\nDatabase upgrade, week 7", reply: { owner: Platform, deadline: "2027-01-24", risk: technical } }
- { contains: "<report>\nCheckout outage", reply: { owner: Payments, deadline: "2027-01-22", risk: technical } }
- { contains: "<report>\nCold store alarm", reply: { owner: Facilities, deadline: "2027-01-29", risk: supplier } }
- { contains: "<report>\nMisdirected payslips", reply: { owner: Payroll, deadline: "2027-01-18", risk: compliance } }
- { contains: "<report>\nMissed pager alert", reply: { owner: Reliability, deadline: "2027-02-01", risk: staffing } }
- { contains: "<report>\nRunaway test cluster", reply: { owner: Platform, deadline: "2027-01-15", risk: budget } }
- { contains: "<report>\nDuplicate reminder emails", reply: { owner: null, deadline: "2027-02-12", risk: technical } }
- { contains: "<report>\nFlooded loading bay", reply: { owner: Logistics, deadline: "2027-01-20", risk: schedule } }
- { contains: "<report>\nBlank delivery maps", reply: { owner: Mobile, deadline: "2027-03-08", risk: supplier } }
- { contains: "<report>\nExpired certificate", reply: { owner: Security, deadline: "2027-02-10", risk: technical } }
- { contains: "<report>\nWrong allergen labels", reply: { owner: Quality, deadline: "2027-01-25", risk: compliance } }
- { contains: "<report>\nHoliday refund backlog", reply: { owner: Support, deadline: "2027-01-31", risk: staffing } }
- { contains: "<report>\nSelf-service returns", reply: { owner: Retail, deadline: "2027-09-01", risk: budget } }
- { contains: "<report>\nShared design library", reply: { owner: Design, deadline: "2027-05-14", risk: technical } }
- { contains: "<report>\nApprentice programme", reply: { owner: People, deadline: "2027-09-06", risk: staffing } }
- { contains: "<report>\nPaper packaging", reply: { owner: Procurement, deadline: "2027-07-31", risk: supplier } }
- { contains: "<report>\nCall transcripts", reply: { owner: Support, deadline: null, risk: compliance } }
- { contains: "<report>\nLoyalty points", reply: { owner: Growth, deadline: "2027-11-01", risk: schedule } }
- { contains: "<report>\nSecond data centre", reply: { owner: Infrastructure, deadline: "2027-12-15", risk: budget } }
- { contains: "<report>\nDemand forecasts", reply: { owner: Analytics, deadline: "2027-06-18", risk: technical } }
- { contains: "<report>\nParcel lockers", reply: { owner: Logistics, deadline: "2027-10-08", risk: supplier } }
- { contains: "<report>\nAccessible booking forms", reply: { owner: Web, deadline: "2027-05-28", risk: compliance } }
- { contains: "<report>\nFraud rules", reply: { owner: Payments, deadline: "2027-02-05", risk: staffing } }
- { contains: "<report>\nStaff intranet", reply: { owner: Communications, deadline: "2027-02-19", risk: technical } }
- { contains: "<report>\nCanteen contract", reply: { owner: Facilities, deadline: "2027-03-15", risk: supplier } }
- { contains: "<report>\nCustomer archive", reply: { owner: Records, deadline: "2027-04-16", risk: compliance } }
- { contains: "<report>\nTrade fair stand", reply: { owner: Events, deadline: "2027-03-23", risk: schedule } }
- { contains: "<report>\nBuild servers", reply: { owner: Tooling, deadline: "2027-01-27", risk: budget } }
- { contains: "<report>\nPrice feed", reply: { owner: Pricing, deadline: "2027-02-03", risk: technical } }
- { contains: "<report>\nInduction course", reply: { owner: Training, deadline: "2027-04-12", risk: staffing } }
- { contains: "<report>\nTax reporting tool", reply: { owner: Finance, deadline: "2027-05-07", risk: compliance } }
- { contains: "<report>\nShop signage", reply: { owner: Retail, deadline: "2027-03-26", risk: supplier } }
- { contains: "<report>\nMeeting room screens", reply: { owner: Workplace, deadline: "2027-02-11", risk: null } }
- { contains: "<report>\nNew expense form", reply: { owner: Finance, deadline: "2027-04-01", risk: null } }
- { contains: "<report>\nStyle guide refresh", reply: { owner: Content, deadline: "2027-02-22", risk: null } }
- { contains: "<report>\nWiki clean-up", reply: { owner: Tooling, deadline: "2027-03-10", risk: null } }
- { contains: "<report>\nBicycle shelter", reply: { owner: Facilities, deadline: "2027-04-20", risk: null } }
