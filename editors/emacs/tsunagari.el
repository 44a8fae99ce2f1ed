;;; tsunagari.el --- Tsunagari through eglot  -*- lexical-binding: t -*-

;; Add to your init file.  `M-x eglot-code-actions' has the fixes and the paragraph breaks.
(with-eval-after-load 'eglot
  (add-to-list 'eglot-server-programs '((text-mode markdown-mode) "tsunagari" "serve")))

;; HTML, YAML and other modes also derive from text-mode, and are not essays.
(add-hook 'text-mode-hook
          (lambda ()
            (when (memq major-mode '(text-mode markdown-mode gfm-mode))
              (eglot-ensure))))
