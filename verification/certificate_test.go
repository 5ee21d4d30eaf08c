package verification

import (
	"encoding/pem"
	"io"
	"log"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"

	"github.com/droptest/droptest/schemas/target"
)

func TestTheHintForAPrivateCAWorks(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("the CA would have to be in the system's store")
	}
	s := httptest.NewUnstartedServer((&memos{}).handler(target.HTTP))
	s.Config.ErrorLog = log.New(io.Discard, "", 0)
	s.StartTLS()
	t.Cleanup(s.Close)
	file := target.File{URL: s.URL + "/mcp"}
	if r := runOver(t, file); r.status != 3 || !strings.Contains(string(r.output), "SSL_CERT_FILE=") {
		t.Errorf("got exit %d:\n%s", r.status, r.output)
	}
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.Certificate().Raw})
	runOver(t, file, "SSL_CERT_FILE="+write(t, t.TempDir(), "ca.pem", string(authority))).wantProved(t)
}
