format: 1
aliases: [idle]
lead_in:
  - {set: stand}
