//go:build verifymodel

package model

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/droptest/droptest/internal/testkit"
)

var cache = filepath.Join(testkit.Root(), ".cache")

const address = "127.0.0.1:11434" // free, since the namespace is new

// A server is Ollama behind a proxy, which counts the requests without taking droptest's word for them.
type server struct {
	model, url string
	requests   atomic.Int64
	stop       func() // ends Ollama. The proxy goes on counting.
}

// serve starts Ollama with its log in dir, and gives it the model.
func serve(t *testing.T, dir string) *server {
	t.Helper()
	log, err := os.Create(filepath.Join(dir, "ollama.log"))
	if err != nil {
		t.Fatal(err)
	}
	cmd := ollama(log, "serve")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan struct{})
	go func() {
		_, _ = cmd.Wait(), log.Close()
		close(ended)
	}()
	s := &server{model: defaultModel, stop: sync.OnceFunc(func() {
		_ = cmd.Process.Signal(os.Interrupt) // if killed, it would leave behind the process that holds the model
		<-ended
	})}
	t.Cleanup(s.stop)
	for deadline := time.After(time.Minute); ollama(nil, "list").Run() != nil; {
		select {
		case <-ended:
			t.Fatalf("Ollama ended at its start: see %s", log.Name())
		case <-deadline:
			t.Fatalf("Ollama did not start in time: see %s", log.Name())
		case <-time.After(200 * time.Millisecond):
		}
	}
	if err := s.create(log, dir); err != nil {
		t.Fatalf("Ollama did not take the model: %v; see %s", err, log.Name())
	}

	forward := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: address})
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.requests.Add(1)
		forward.ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)
	s.url = proxy.URL + "/v1"
	return s
}

// create imports the Modelfile, and then sets the number of threads, which Ollama takes only as a part of a model.
func (s *server) create(log *os.File, dir string) error {
	modelfile := filepath.Join(cache, "model", "Modelfile")
	if own := os.Getenv("MODEL"); own != "" {
		modelfile, s.model = own, strings.TrimSuffix(filepath.Base(own), filepath.Ext(own))
	}
	threaded := filepath.Join(dir, "Modelfile")
	text := fmt.Sprintf("FROM imported\nPARAMETER num_thread %s\n", cmp.Or(os.Getenv("THREADS"), "1"))
	return errors.Join(
		os.WriteFile(threaded, []byte(text), 0o644),
		ollama(log, "create", "imported", "--file", modelfile).Run(),
		ollama(log, "create", s.model, "--file", threaded).Run(),
	)
}

// ollama returns a command that keeps its state in the cache, and takes none of the user's own settings.
func ollama(log *os.File, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(cache, "model", "ollama", "bin", "ollama"), args...)
	cmd.Env = []string{
		"HOME=" + filepath.Join(cache, "model", "home"),
		"OLLAMA_HOST=" + address,
		"OLLAMA_NO_CLOUD=1",
		"OLLAMA_CONTEXT_LENGTH=8192", // it cuts a longer prompt, and says so only in its log
		"OLLAMA_NUM_PARALLEL=1",      // one slot keeps the tool list in the prompt cache
		"OLLAMA_KEEP_ALIVE=-1",
	}
	if log != nil {
		cmd.Stdout, cmd.Stderr = log, log
	}
	return cmd
}
