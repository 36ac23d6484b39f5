//! CPU time per request, false alarms, and how soon a fault is in the file.
//!
//! A shared machine's speed drifts by more than the differences. So the servers of a round take short turns, and
//! are stopped in between.

use std::fs;
use std::time::Instant;

use anyhow::{Result, ensure};

use super::findings_in;
use super::server::{Server, Shop};
use crate::lab::{fetch_jars, median};

const OPEN_TELEMETRY: &str = "io.opentelemetry.javaagent:opentelemetry-javaagent:2.34.0";
const NO_EXPORT: [&str; 4] = [
    "-Dotel.traces.exporter=none",
    "-Dotel.metrics.exporter=none",
    "-Dotel.logs.exporter=none",
    "-Dotel.javaagent.logging=none",
];

const RATE: u64 = 8000;
const WARM_UP_REQUESTS: u64 = 250_000;
const TURNS: u64 = 40;
const TURN_REQUESTS: u64 = RATE / 4;
const LEAST_REQUESTS: u64 = 1_000_000;
const MOST_SECONDS: f64 = 2.0;

/// With the options of `precedent agent`, and the target in percent.
const MODES: [(&str, &[&str], f64); 2] = [("shallow", &[], 3.0), ("targeted", &["--include", "shop.Pricing"], 1.0)];

#[derive(Default)]
struct Figures {
    added: Vec<f64>,
    checked: Vec<f64>,
    own: Vec<f64>,
    delays: Vec<f64>,
    findings: usize,
}

pub fn run(rounds: u64) -> Result<()> {
    let (shop, peer) = (Shop::learned(&[])?, format!("-javaagent:{}", fetch_jars(&[OPEN_TELEMETRY])?));
    let (mut plain, mut figures) = (Vec::new(), <[Figures; 4]>::default());
    for round in 0..rounds {
        let files = MODES.map(|(name, ..)| [format!("{name}-{round}.jsonl"), format!("{name}-{round}.prom")]);
        let agent =
            |mode: usize| shop.lab.agent(&[&["--profile", "shallow", "-o", &files[mode][0]], MODES[mode].1].concat());
        let agents = [agent(0)?, agent(1)?];
        let mut servers = Vec::new();
        for settings in [vec![&*agents[0]], vec![], vec![&*agents[1]], vec![], [&[&*peer][..], &NO_EXPORT].concat()] {
            let mut server = shop.start(&settings, 10 + round)?;
            server.serve(WARM_UP_REQUESTS, None)?;
            server.serve(2 * RATE, Some(RATE as f64))?;
            server.signal(libc::SIGSTOP);
            servers.push(server);
        }
        let read = |mode: usize| -> Result<Vec<f64>> {
            let names =
                ["calls_checked", "calls_skipped", "analysis_cpu_seconds", "recording_seconds", "process_cpu_seconds"];
            names.iter().map(|name| shop.lab.metric(&files[mode][1], &format!("{name}_total"))).collect()
        };
        let before = [read(0)?, read(1)?];
        let seconds = take_turns(&mut servers)?;
        let base: Vec<f64> = seconds[1].iter().zip(&seconds[3]).map(|(one, other)| (one + other) / 2.0).collect();
        plain.push(median(base.clone()) / TURN_REQUESTS as f64 * 1e6);
        for (figures, (index, base)) in figures.iter_mut().zip([(0, &base), (2, &base), (4, &base), (1, &seconds[3])]) {
            figures
                .added
                .push(median(seconds[index].iter().zip(base).map(|(own, base)| 100.0 * (own / base - 1.0)).collect()));
        }
        for (mode, (server, figures)) in servers.iter_mut().step_by(2).zip(&mut figures).enumerate().take(MODES.len()) {
            let gained: Vec<f64> = read(mode)?.iter().zip(&before[mode]).map(|(now, then)| now - then).collect();
            figures.checked.push(100.0 * gained[0] / (gained[0] + gained[1]));
            figures.own.push(100.0 * (gained[2] + gained[3]) / gained[4]);
            figures.findings += findings_in(&shop.lab, &[&files[mode][0]])?;
            figures.delays.push(delay_of_a_fault(&shop, server, &files[mode][0])?);
        }
    }
    report(&plain, &figures, rounds * (WARM_UP_REQUESTS + 2 * RATE + TURNS * TURN_REQUESTS))
}

/// Each server's CPU time in each turn. They go forwards and backwards, so that a drift favours none.
fn take_turns(servers: &mut [Server]) -> Result<Vec<Vec<f64>>> {
    let mut seconds = vec![Vec::new(); servers.len()];
    for turn in 0..TURNS {
        for index in (0..servers.len())
            .map(|index| if turn % 2 == 0 { index } else { seconds.len() - 1 - index })
            .collect::<Vec<_>>()
        {
            let server = &mut servers[index];
            server.signal(libc::SIGCONT);
            let start = server.cpu_seconds();
            server.serve(TURN_REQUESTS, Some(RATE as f64))?;
            seconds[index].push(server.cpu_seconds() - start);
            server.signal(libc::SIGSTOP);
        }
    }
    Ok(seconds)
}

/// Kills the server.
fn delay_of_a_fault(shop: &Shop, server: &mut Server, file: &str) -> Result<f64> {
    let is_found =
        || fs::read_to_string(shop.lab.path(file)).is_ok_and(|text| text.contains(r#""method":"shop.Pricing.line""#));
    server.signal(libc::SIGCONT);
    server.serve(RATE / 2, Some(RATE as f64))?;
    let start = Instant::now();
    server.inject_fault()?;
    while !is_found() && start.elapsed().as_secs() < 10 {
        server.serve(RATE / 50, Some(RATE as f64))?;
    }
    let delay = start.elapsed().as_secs_f64();
    server.signal(libc::SIGKILL);
    ensure!(is_found(), "the fault is not in {file}");
    Ok(delay)
}

fn report(plain: &[f64], figures: &[Figures; 4], requests: u64) -> Result<()> {
    let spread = |values: &[f64]| {
        let [low, high] =
            [f64::min, f64::max].map(|extreme| values.iter().copied().reduce(extreme).unwrap_or(f64::NAN));
        format!("{:.2} ({low:.2} to {high:.2})", median(values.to_vec()))
    };
    println!("At {RATE} requests a second: the median of the rounds, and their range.\n");
    println!("plain          microseconds of CPU a request {}", spread(plain));
    let mut is_met = requests >= LEAST_REQUESTS;
    for ((name, _, target), Figures { added, checked, own, delays, findings }) in MODES.iter().zip(figures) {
        println!("{name:<15}% more CPU {}, target {target}", spread(added));
        println!("{:<15}% by its own account {}; % of calls checked {}", "", spread(own), spread(checked));
        println!("{:<15}{findings} findings in {requests} requests; seconds to a fault {}", "", spread(delays));
        is_met &=
            median(added.clone()) <= *target && *findings == 0 && delays.iter().all(|delay| *delay <= MOST_SECONDS);
    }
    println!("OpenTelemetry  % more CPU {}", spread(&figures[2].added));
    println!("one plain server against the other, in % {}", spread(&figures[3].added));
    ensure!(is_met, "a target was missed");
    Ok(())
}
