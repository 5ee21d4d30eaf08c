// Package released holds today's binaries to what the first release did: its verdicts, flags and exit statuses, and
// the files that it wrote. It has only tests. docs/architecture.md says how to run them and how to record a pin again.
package released
