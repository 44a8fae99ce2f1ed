//! Documents take turns at the encoder. A book gets one only while no essay is being typed in or read.

use std::sync::Arc;

use tokio::sync::{AcquireError, OwnedSemaphorePermit, Semaphore, watch};

#[derive(Clone)]
pub struct Turns {
    encoder: Arc<Semaphore>,
    /// Each of its receivers is a claim.
    claims: watch::Sender<()>,
}

/// While it is held, documents that hold none wait.
pub struct Precedence {
    _claim: watch::Receiver<()>,
}

impl Default for Turns {
    fn default() -> Self {
        Self { encoder: Arc::new(Semaphore::new(1)), claims: watch::Sender::default() }
    }
}

impl Turns {
    pub fn claim_precedence(&self) -> Precedence {
        Precedence { _claim: self.claims.subscribe() }
    }

    pub fn is_claimed(&self) -> bool {
        !self.claims.is_closed()
    }

    pub async fn wait(&self, precedence: Option<&Precedence>) -> Result<OwnedSemaphorePermit, AcquireError> {
        if precedence.is_none() {
            self.claims.closed().await;
        }
        Arc::clone(&self.encoder).acquire_owned().await
    }
}
