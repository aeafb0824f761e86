//! The `adjutant` binary.

fn main() -> std::process::ExitCode {
    adjutant::cli::main()
}
