//! The `motes` command.

fn main() -> std::process::ExitCode {
    motes_cli::main(std::env::args_os()).into()
}
