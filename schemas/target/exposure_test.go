package target

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/droptest/droptest/events/redact"
)

func TestThePartsOfAnAddressAreHiddenByThemselves(t *testing.T) {
	for address, secret := range map[string]string{
		"postgres://app:s3cr3t-One@db.test/app":               "s3cr3t-One",
		"postgres://app:p%40ss%2FTwo@db.test/app":             "p@ss/Two",
		"mongodb://app:sword#fish@a.test:1,b.test:2/app":      "sword#fish",
		"redis://:correcthorse@cache.test":                    "correcthorse",
		"app:Dsn-Pass4@tcp(db.test:3306)/app":                 "Dsn-Pass4",
		"jdbc:mysql://db.test/app?user=app&password=Five5":    "Five5",
		"Server=db.test;Pwd={Seven;7}":                        "Seven;7",
		`Server=db.test;Password="Eight8"`:                    "Eight8",
		"jdbc:oracle:thin:app/Nine9@db.test:1521/x":           "Nine9",
		"host=db.test password='Six 6 six' dbname=app":        "Six 6 six",
		"https://hooks.test/services/T0/Zq81mmQp0aLx7Vb2cKe9": "Zq81mmQp0aLx7Vb2cKe9",
	} {
		HideSecretsIn(address)
		if said := redact.Text("it failed with " + secret + " just now"); strings.Contains(said, secret) {
			t.Errorf("%s: %s", address, said)
		}
	}
	for _, address := range []string{"postgres://postgres:postgres@db.test/orders", "git@code.test:team/orders.git"} {
		HideSecretsIn(address)
	}
	if plain := "list_postgres_orders for the team"; redact.Text(plain) != plain {
		t.Errorf("plain words are hidden: %s", redact.Text(plain))
	}
}

func TestOnlyAScopeThatHoldsTheHomeFolderIsWide(t *testing.T) {
	home := filepath.Join(t.TempDir(), "me")
	if err := os.MkdirAll(filepath.Join(home, "scratch"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	for scope, want := range map[string]bool{
		"/": true, `C:\`: true, "~": true, "~/": true, "$HOME": true, home + "/scratch/..": true, "..": true,
		filepath.Dir(home): true, "~/scratch": false, ".": false, "team/repo": false, "": false,
	} {
		app := &Target{File: File{Scope: scope}, Dir: filepath.Join(home, "scratch")}
		if app.scopeIsWide() != want {
			t.Errorf("%q: want %t", scope, want)
		}
	}
}
