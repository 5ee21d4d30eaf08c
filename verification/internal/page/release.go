package page

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/verification/internal/agreement"
	"github.com/droptest/droptest/verification/internal/campaign"
	"github.com/droptest/droptest/verification/internal/drive"
	"github.com/droptest/droptest/verification/internal/recall"
	"github.com/droptest/droptest/verification/internal/sweep"
	"github.com/droptest/droptest/verification/mutation"
)

// An index is a results folder's sources.yaml.
type index struct {
	Release  string   `json:"release"`
	Earlier  []string `json:"earlier,omitempty" jsonschema:"the subfolders that hold earlier releases, oldest first"`
	Hardware string   `json:"hardware"`
	Sources  []source `json:"sources"`
}

type source struct {
	Name    string `json:"name"`
	From    string `json:"from"`
	Pin     string `json:"pin"`
	Licence string `json:"licence"`
}

// A release is one folder of results. What was not measured for it is nil.
type release struct {
	index
	Judged     []judged
	Recall     *recall.Result
	Precision  *campaign.Result
	ThirdParty *campaign.Result
	Mutation   *mutation.Result
	Unseen     *sweep.Results
}

// A judged is one sample of a benchmark, named by its file.
type judged struct {
	Name string
	agreement.Result
}

func load(dir string) (r release, err error) {
	doc, err := schemas.Load(filepath.Join(dir, "sources.yaml"), &r.index)
	if err != nil {
		return r, err
	}
	errs := []error{doc.Err(), optional(dir, "recall.json", &r.Recall),
		optional(dir, "precision.json", &r.Precision), optional(dir, "third-party.json", &r.ThirdParty),
		optional(dir, "mutation.json", &r.Mutation), optional(dir, "stores-unseen.json", &r.Unseen)}
	files, err := os.ReadDir(dir)
	for _, file := range files {
		name, isJSON := strings.CutSuffix(file.Name(), ".json")
		dataset, _, _ := strings.Cut(name, "-")
		if _, known := agreement.Datasets[dataset]; known && isJSON {
			j, path := judged{Name: name}, filepath.Join(dir, file.Name())
			errs = append(errs, drive.ReadJSON(path, &j.Result))
			if j.Dataset != dataset {
				errs = append(errs, &schemas.Problem{
					File:    path,
					Message: "this is no score of the judge on " + dataset,
					Hint: "write it with `droptest-verify judge --record`, " +
						"or give it a name that does not start with the benchmark's",
				})
			}
			r.Judged = append(r.Judged, j)
		}
	}
	return r, errors.Join(append(errs, err)...)
}

// optional reads a result file if there is one. It is strict, so that a wrong file is not published as zeros.
func optional[T any](dir, name string, into **T) error {
	path := filepath.Join(dir, name)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	*into = new(T)
	doc, err := schemas.Load(path, *into)
	if err != nil {
		return err
	}
	return doc.Err()
}
