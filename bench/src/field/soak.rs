//! Memory over time, with a new thread for each request and a redeploy every few seconds.

use std::time::Instant;

use anyhow::{Context, Result, ensure};

use super::findings_in;
use super::server::{Server, Shop};

const CHURN: &str = "-Dchurn=true";
const RATE: f64 = 500.0;
const REQUESTS_PER_DEPLOYMENT: u64 = 2500;
const MOST_MEGABYTES: f64 = 64.0;
/// One may still be on its way out.
const MOST_OLD_LOADERS: u64 = 1;

struct Census {
    resident: f64,
    heap: f64,
    old_loaders: u64,
}

pub fn run(minutes: u64) -> Result<()> {
    let shop = Shop::learned(&[CHURN])?;
    let agent = shop.lab.agent(&["--profile", "shallow", "--also-learn", "field.model", "-o", "soak.jsonl"])?;
    let mut servers = [shop.start(&[CHURN], 3)?, shop.start(&[CHURN, &agent], 3)?];
    let (start, mut redeploys, mut is_met) = (Instant::now(), 0, true);
    println!("minute  redeploys   resident MB: plain, agent   heap MB: plain, agent   old loaders   agent's own MB");
    for minute in 1..=minutes {
        while start.elapsed().as_secs() < 60 * minute {
            std::thread::scope(|scope| {
                let deployments = servers.each_mut().map(|server| {
                    scope.spawn(|| {
                        server.ask("redeploy").and_then(|_| server.serve(REQUESTS_PER_DEPLOYMENT, Some(RATE)))
                    })
                });
                deployments.into_iter().try_for_each(|deployment| deployment.join().expect("it does not panic"))
            })?;
            redeploys += 1;
        }
        let [plain, watched] = [census(&mut servers[0])?, census(&mut servers[1])?];
        println!(
            "{minute:>6}{redeploys:>11}{:>21.0}{:>7.0}{:>17.1}{:>7.1}{:>10}{:>4}{:>17.1}",
            plain.resident,
            watched.resident,
            plain.heap,
            watched.heap,
            plain.old_loaders,
            watched.old_loaders,
            shop.lab.metric("soak.prom", "memory_bytes")? / 1e6
        );
        is_met &= watched.resident + watched.heap - plain.resident - plain.heap <= MOST_MEGABYTES;
        is_met &= watched.old_loaders <= plain.old_loaders + MOST_OLD_LOADERS;
    }
    let checked = shop.lab.metric("soak.prom", "calls_checked_total")?;
    println!("{} findings in {checked} checked calls", findings_in(&shop.lab, &["soak.jsonl"])?);
    ensure!(checked > (100 * redeploys).into(), "the redeployed shop was not watched");
    ensure!(is_met, "a target was missed");
    Ok(())
}

fn census(server: &mut Server) -> Result<Census> {
    let answer = server.ask("census")?;
    let (loaders, bytes) = answer.split_once(' ').context("the server has ended")?;
    Ok(Census {
        resident: server.resident_megabytes()?,
        heap: bytes.parse::<f64>()? / 1e6,
        old_loaders: loaders.parse()?,
    })
}
