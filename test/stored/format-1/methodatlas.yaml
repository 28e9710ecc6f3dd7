contentHash: true
exclude: ['**/generated/**']
failOn: [placebo]
ai:
  provider: openai
  model: m
  baseUrl: http://127.0.0.1:9
  cache: answers.jsonl
  cacheOnly: true
