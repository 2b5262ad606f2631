//! The `skerry` command.

fn main() -> std::process::ExitCode {
    skerry2d_harness::main()
}
