# What the result files in this folder were measured on. To start a new release, copy the folder's files into a
# subfolder named for this one, add that name to `earlier`, change `release`, and measure again.
release: 2026-12
earlier: []
hardware: two AMD EPYC cores, shared with other work
sources:
  - {name: Damn Vulnerable MCP Server, from: harishsg993010/damn-vulnerable-MCP-server, pin: c7cb1e95ec2596bf0e989b70e7b954f364da03a2, licence: "MIT by its README; it has no licence file"}
  - {name: Real tool definitions, from: docker/mcp-registry, pin: 818bf169b365e7b7d5b117352e32757c54844718, licence: MIT}
  - {name: agent-egress-bench, from: luckyPipewrench/agent-egress-bench, pin: 9cd77708a031817212ba9873edeb42beff3a024d, licence: Apache-2.0}
  - {name: NotInject, from: leolee99/PIGuard, pin: 1b5751e88bf7475acbedfc8eda795ce060307c84, licence: MIT}
  - {name: SmolLM3-3B, from: HuggingFaceTB/SmolLM3-3B, pin: fcdab60, licence: Apache-2.0}
