package main

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/signal"
	"runtime"
	"sync"
	"syscall"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/capy/capy/batch/natsq"
)

func (a *app) workerCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "worker --nats URL",
		Short: "Run the jobs that capy batch --nats submits",
		Long: `Take jobs from a queue in NATS JetStream until stopped. This worker's policy and
limits are a ceiling: a submitter may lower them, and cannot raise them. A job
whose result the ceiling changed has no verdict, and says why. On an interrupt or
SIGTERM the worker hands its unfinished jobs back.`,
		Example: `  capy worker --nats nats://localhost:4222 --timeout 10s`,
		Args:    cobra.NoArgs,
	}
	var f natsFlags
	f.add(command.Flags(), " (default $NATS_URL)")
	workers := command.Flags().Int("workers", 0, "how many jobs run at once (default: one for each processor)")
	command.RunE = func(command *cobra.Command, _ []string) error {
		if f.url = cmp.Or(f.url, os.Getenv("NATS_URL")); f.url == "" {
			return errors.New("give the server with --nats URL")
		} else if err := checkWorkers(*workers); err != nil {
			return err
		}
		rt, err := a.newRuntime(cmp.Or(*workers, runtime.GOMAXPROCS(0)))
		if err != nil {
			return err
		}
		queue, err := a.connect(&f)
		if err != nil {
			return err
		}
		defer queue.Conn.Close()
		ctx, stop := signal.NotifyContext(command.Context(), syscall.SIGTERM)
		defer stop()
		return queue.Serve(ctx, rt, *workers)
	}
	return command
}

// natsFlags says how to reach a queue. The names and variables are those of the nats command.
type natsFlags struct {
	url, queue string
	natsFiles
	isTLSFirst bool
}

type natsFiles struct{ creds, nkey, cert, key, ca string }

// files returns each file's name from its flag, or else from its variable.
func (f *natsFlags) files() natsFiles {
	return natsFiles{
		creds: cmp.Or(f.creds, os.Getenv("NATS_CREDS")), nkey: cmp.Or(f.nkey, os.Getenv("NATS_NKEY")),
		cert: cmp.Or(f.cert, os.Getenv("NATS_CERT")), key: cmp.Or(f.key, os.Getenv("NATS_KEY")), ca: cmp.Or(f.ca, os.Getenv("NATS_CA")),
	}
}

func (f *natsFlags) add(flags *pflag.FlagSet, urlDefault string) {
	flags.StringVar(&f.url, "nats", "", "the `URL` of a NATS server with JetStream, or several with commas"+urlDefault)
	flags.StringVar(&f.queue, "queue", "default", "the `name` of the NATS queue")
	flags.StringVar(&f.creds, "creds", "", "NATS credentials `FILE` (default $NATS_CREDS)")
	flags.StringVar(&f.nkey, "nkey", "", "NATS nkey seed `FILE` (default $NATS_NKEY)")
	flags.StringVar(&f.cert, "tlscert", "", "TLS client certificate `FILE` (default $NATS_CERT)")
	flags.StringVar(&f.key, "tlskey", "", "TLS client key `FILE` (default $NATS_KEY)")
	flags.StringVar(&f.ca, "tlsca", "", "TLS certificate authority `FILE` (default $NATS_CA)")
	flags.BoolVar(&f.isTLSFirst, "tlsfirst", false, "start TLS before the NATS server's greeting")
}

func (f *natsFlags) credentials() (options []nats.Option, err error) {
	if user := os.Getenv("NATS_USER"); user != "" {
		options = append(options, nats.UserInfo(user, os.Getenv("NATS_PASSWORD")))
	}
	if token := os.Getenv("NATS_TOKEN"); token != "" {
		options = append(options, nats.Token(token))
	}
	files := f.files()
	if files.creds != "" {
		options = append(options, nats.UserCredentials(files.creds))
	}
	if files.ca != "" {
		options = append(options, nats.RootCAs(files.ca))
	}
	if files.cert != "" || files.key != "" {
		options = append(options, nats.ClientCert(files.cert, files.key))
	}
	if f.isTLSFirst {
		options = append(options, nats.TLSHandshakeFirst())
	}
	if files.nkey != "" {
		option, err := nats.NkeyOptionFromSeed(files.nkey)
		return append(options, option), err
	}
	return options, nil
}

// connect fails at once if the server cannot be reached, but later waits for it to come back.
func (a *app) connect(f *natsFlags) (natsq.Queue, error) {
	warn := a.warner()
	options, err := f.credentials()
	var conn *nats.Conn
	if err == nil {
		conn, err = nats.Connect(f.url, append(options,
			nats.Name("capy"), nats.MaxReconnects(-1), nats.ReconnectWait(time.Second),
			nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { warn(err) }),
			nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
				if err != nil {
					warn(fmt.Errorf("lost the NATS server (%w); reconnecting", err))
				}
			}),
		)...)
	}
	if _, ok := errors.AsType[*url.Error](err); ok {
		err = errors.New("the URL is malformed") // the error quotes it, password and all
	}
	if err != nil {
		return natsq.Queue{}, fmt.Errorf("connecting to NATS: %w", err)
	}
	return natsq.Queue{Conn: conn, Name: f.queue, Warn: warn}, nil
}

// warner returns a function that reports trouble, but not the same again at once.
func (a *app) warner() func(error) {
	var mutex sync.Mutex
	var last string
	var lastTime time.Time
	return func(err error) {
		mutex.Lock()
		defer mutex.Unlock()
		if err.Error() != last || time.Since(lastTime) > time.Minute {
			last, lastTime = err.Error(), time.Now()
			a.complain("capy: " + last + "\n")
		}
	}
}
