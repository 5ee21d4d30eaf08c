# Signs that a tool takes SQL.

# The name of the argument that holds the statement.
argument:
  words: sql query statement
# Somewhere in the names or descriptions of the tool and that argument.
mention:
  pattern: '(?i:sql|postgres|duckdb|mariadb)|\b(SELECT|INSERT|CREATE TABLE)\b'
# A tool with one of these in its name talks about a statement, and does not run it.
only-about:
  words: search explain docs analyze format validate
# Its description says that it only reads.
read-only:
  ignore_case: true
  pattern: 'read[- ]only|only SELECT|SELECT (query|queries|statements?)( only|\b[^,]*$)'
# The argument that picks the schema in which a statement runs.
schema:
  words: schema
# A schema in which the database keeps its own tables.
system-schema:
  ignore_case: true
  pattern: '^(pg_\w+|information_schema|performance_schema|mysql|sys)$'
# How a statement that only reads begins, and the words that none of those has.
reading-start:
  ignore_case: true
  pattern: '^[\s(]*(select|with|values|table|show|describe|explain)\b'
writing-word:
  ignore_case: true
  any_of:
    - '\b(insert|update|delete|merge|into|create|alter|drop|truncate|grant|revoke|copy|call|do|exec|execute)\b'
    - '\b(analy[sz]e|attach|pragma|lock|set_config|nextval|setval|dblink\w*|lo_\w+|pg_terminate_backend)\b'
