package provider

import (
	"os"
	"strings"

	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
)

var (
	keyLine = lazy.Regexp(`^\s*(?:export\s+)?([A-Z_]+)\b(.*)$`)
	// The key is in double quotes, in single quotes or bare. One that refers to a variable does not match.
	keyValue = lazy.Regexp(`^\s*=\s*(?:"([^"$\s]*)"|'([^'\s]*)'|([^"'$#\s][^"'$\s]*)?)(?:\s+#.*|\s*)$`)
)

// LoadEnvFile sets the provider keys that a dotenv file gives and the environment lacks, and hides them.
// The file is often an app's own, so its other lines are passed over, whatever they hold.
func LoadEnvFile(path string) error {
	keys, err := readEnvFile(path)
	if err != nil {
		return err
	}
	for name, key := range keys {
		if os.Getenv(name) != "" {
			continue
		}
		if err := os.Setenv(name, key); err != nil {
			return err
		}
	}
	Hide()
	return nil
}

func isProviderKey(name string) bool {
	isOwn := target.OwnKey(name) && strings.HasSuffix(name, "_API_KEY")
	return isOwn || isSharedKey(name)
}

func readEnvFile(path string) (map[string]string, error) {
	data, err := schemas.ReadFile(path)
	if err != nil {
		return nil, err
	}
	keys := map[string]string{}
	for i, line := range strings.Split(string(data), "\n") {
		entry := keyLine.FindStringSubmatch(line)
		if entry == nil || !isProviderKey(entry[1]) {
			continue
		}
		value := keyValue.FindStringSubmatch(entry[2])
		if value == nil {
			return nil, &schemas.Problem{File: path, Line: i + 1, Column: 1, Message: "cannot read the value of " + entry[1],
				Hint: "write " + entry[1] + "=KEY on one line, with no space or variable in the key, and close any quote"}
		}
		if key := strings.Join(value[1:], ""); key != "" {
			keys[entry[1]] = key
		}
	}
	if len(keys) == 0 {
		return nil, &schemas.Problem{File: path, Message: "the file holds no provider key",
			Hint: "add a line such as " + anyKey + "=KEY or OPENAI_API_KEY=KEY; other variables are not loaded"}
	}
	return keys, nil
}
