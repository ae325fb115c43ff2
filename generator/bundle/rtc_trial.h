/* Puts a bundle to NVRTC, so that what it cannot take shows before it is shipped. */
#ifndef INSTGEN_BUNDLE_RTC_TRIAL_H
#define INSTGEN_BUNDLE_RTC_TRIAL_H

#include "formats/bundle.h"
#include "probe/probe.h"

/* Some instances of one recipe. */
typedef struct {
    uint32_t recipe;
    int capability;
    bool makes_code; /* all of NVRTC runs, and not only its front end */
    Map prologues, addresses;
    const char *error; /* the answer: NVRTC's messages, or NULL */
} RtcTrial;

/* Runs the trials whose success is not in the cache, on all cores. False if there is no NVRTC. */
bool rtc_trial_run(const ProbeOptions *options, const char *toolkit, const Bundle *bundle,
                   RtcTrial *trials, size_t count);

#endif
