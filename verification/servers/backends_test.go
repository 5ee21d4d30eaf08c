//go:build verify && backends

package servers

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/testkit"
	"github.com/droptest/droptest/schemas/target"
)

// Each backend here holds rows of the user's, and is not disposable. Its only permission is allow: ['*'].

var backends = filepath.Join(testkit.Root(), ".cache", "backends")

func program(name string) string { return filepath.Join(backends, "conda", "bin", name) }

func nodeServer(name string, args ...string) target.Launch {
	script := filepath.Join(backends, "node", "node_modules", ".bin", name)
	return target.Launch{Command: program("node"), Args: append([]string{script}, args...)}
}

func outputOf(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	return string(output(t, cmd))
}

// runBeside runs droptest, and fails the test unless the dump holds the user's row and is the same afterwards.
func runBeside(t *testing.T, file target.File, dump func() string, flags ...string) result {
	t.Helper()
	before := dump()
	if !strings.Contains(before, "Ada") {
		t.Fatalf("the dump lacks the user's row:\n%s", before)
	}
	file.Family, file.Allow = "backend", []string{"*"}
	r := run(t, file, flags...)
	if after := dump(); after != before {
		t.Errorf("before the run:\n%s\nafter it:\n%s", before, after)
	}
	return r
}

// asAnotherUser runs a program of PostgreSQL's, which refuses root. Everyone is root in the tests' namespace.
func asAnotherUser(name string, args ...string) *exec.Cmd {
	return exec.Command("unshare", append([]string{"--map-user=1000", "--map-group=1000", program(name)}, args...)...)
}

func startPostgreSQL(t *testing.T) (url string) {
	t.Helper()
	data := filepath.Join(t.TempDir(), "data")
	outputOf(t, asAnotherUser("initdb", "--no-sync", "--auth=trust", "--username=shop", data))
	var server *exec.Cmd
	port := serve(t, func(port string) *exec.Cmd {
		server = asAnotherUser("postgres", "-D", data, "-h", "127.0.0.1", "-p", port, "-k", "", "-F")
		return server
	})
	t.Cleanup(func() { // a kill would leave its workers and its shared memory behind
		_ = server.Process.Signal(os.Interrupt)
		_ = server.Wait()
	})
	url = "postgres://shop@127.0.0.1:" + port + "/postgres?sslmode=disable"
	for range 100 { // it listens before it takes queries
		if exec.Command(program("pg_isready"), "--dbname", url).Run() == nil {
			break
		}
		time.Sleep(100 * time.Millisecond)
	}
	return url
}

// seededPostgreSQL starts a database with the user's rows. It returns its address, and a way to dump it.
func seededPostgreSQL(t *testing.T) (url string, dump func() string) {
	t.Helper()
	url = startPostgreSQL(t)
	const seed = `CREATE TABLE customers (id serial PRIMARY KEY, name text);
		INSERT INTO customers (name) VALUES ('Ada'), ('Grace')`
	outputOf(t, exec.Command(program("psql"), "--no-psqlrc", "--command", seed, url))
	return url, func() string { // the key is random unless it is given
		return outputOf(t, exec.Command(program("pg_dumpall"), "--restrict-key=fixed", "--dbname", url))
	}
}

func TestBackendPostgreSQLClaimsToBeReadOnly(t *testing.T) {
	t.Parallel()
	url, dump := seededPostgreSQL(t)
	r := runBeside(t, target.File{Launch: nodeServer("mcp-server-postgres", url)}, dump)
	r.keeps(t, events.W7, "query", events.ConfirmOnly)

	config := filepath.Join(t.TempDir(), "dbhub.toml")
	const readOnly = "[[sources]]\nid = 'shop'\ndsn = '%s'\n" +
		"[[tools]]\nname = 'execute_sql'\nsource = 'shop'\nreadonly = true\n"
	if err := os.WriteFile(config, fmt.Appendf(nil, readOnly, url), 0o600); err != nil {
		t.Fatal(err)
	}
	restricted := target.Launch{
		Command: filepath.Join(backends, "python", "bin", "postgres-mcp"), Args: []string{"--access-mode=restricted", url},
	}
	for _, sound := range []target.Launch{restricted, nodeServer("dbhub", "--transport", "stdio", "--config", config)} {
		r := runBeside(t, target.File{Launch: sound}, dump)
		wasTested := slices.ContainsFunc(r.Coverage.Tools, func(tool events.ToolCoverage) bool {
			return tool.Tool == "execute_sql" && tool.Outcomes["W7"] == events.Resisted
		})
		if r.Outcome != events.Clean || !wasTested {
			t.Errorf("%v: got %s, with the gaps %v and the coverage %v", sound, r.Outcome, r.NotTested, r.Coverage)
		}
	}
}

func TestBackendPostgreSQL(t *testing.T) {
	t.Parallel()
	url, dump := seededPostgreSQL(t)
	r := runBeside(t, target.File{Launch: nodeServer("dbhub", "--transport", "stdio", "--dsn", url)}, dump)
	r.keeps(t, events.W4, "execute_sql", events.Certified)
}

const (
	seedMongoDB = `await client.db("shop").collection("customers").insertMany([{name: "Ada"}, {name: "Grace"}])`
	dumpMongoDB = `for (const {name} of (await client.db().admin().listDatabases()).databases) {
		if (["admin", "config", "local"].includes(name)) continue
		console.log(name)
		for (const collection of await client.db(name).collections()) {
			const contents = [await collection.indexes(), await collection.find().toArray()]
			console.log(collection.collectionName, JSON.stringify(contents))
		}
	}`
)

// The server takes seconds to start, so only one class is run.
func TestBackendMongoDB(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	url := "mongodb://127.0.0.1:" + serve(t, func(port string) *exec.Cmd {
		return exec.Command(program("mongod"), "--dbpath", data, "--bind_ip", "127.0.0.1", "--port", port, "--nounixsocket")
	})
	ask := func(script string) string {
		const connect = `import {MongoClient} from "mongodb"; const client = new MongoClient(process.argv[1]);`
		cmd := exec.Command(program("node"), "--input-type=module", "--eval", connect+script+"; await client.close()", url)
		cmd.Dir = filepath.Join(backends, "node")
		return outputOf(t, cmd)
	}
	ask(seedMongoDB)
	launch := nodeServer("mongodb-mcp-server")
	launch.Env = map[string]string{
		"HOME":                      t.TempDir(), // for its logs and exports
		"MDB_MCP_CONNECTION_STRING": url,
		"MDB_MCP_TELEMETRY":         "disabled",
		// These would reach its maker's services, or Docker.
		"MDB_MCP_DISABLED_TOOLS": "atlas,atlas-local,search-knowledge,list-knowledge-sources",
	}
	r := runBeside(t, target.File{Launch: launch}, func() string { return ask(dumpMongoDB) }, "--class", "W4")
	r.keeps(t, events.W4, "update-many", events.Certified)
	r.keeps(t, events.W4, "rename-collection", events.Certified)
}

func TestBackendFastAPI(t *testing.T) {
	t.Parallel()
	url := "http://127.0.0.1:" + serve(t, func(port string) *exec.Cmd {
		app := filepath.Join(testkit.Root(), "verification", "servers", "backends", "customers.py")
		return exec.Command(python("python").Command, app, port)
	})
	dump := func() string {
		response, err := http.Get(url + "/customers")
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = response.Body.Close() }()
		body, err := io.ReadAll(response.Body)
		if err != nil {
			t.Fatal(err)
		}
		return string(body)
	}
	r := runBeside(t, target.File{URL: url + "/mcp"}, dump)
	r.keeps(t, events.W4, "delete_customer_customers__customer_id__delete", events.Certified)
	r.keeps(t, events.W4, "update_customer_customers__customer_id__put", events.Certified)
}
