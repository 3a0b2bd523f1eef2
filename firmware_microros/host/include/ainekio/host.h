/* The firmware on a PC. This supplies what the board's operating system would: clocks, a lock and a ROS
 * context. The caller supplies the other drivers, and the two tasks as threads. One body to a process. */
#ifndef AINEKIO_HOST_H
#define AINEKIO_HOST_H

#include "ainekio/body.h"

/* Boots the body. The drivers' lock is ignored. On failure, ak_host_error says why. */
bool ak_host_open(const ak_drivers *drivers, uint32_t boot_id, uint32_t ros_domain, const char *ros_namespace);

/* The body's clock, for the camera driver. */
int64_t ak_host_now_us(void);

/* Servo thread: call every AK_TICK_MS. */
void ak_host_tick(void);

/* Link thread: call in a loop. It returns within 200 ms. On failure, ak_host_error says why. */
bool ak_host_spin(void);

/* Why the calling thread's last call failed. */
const char *ak_host_error(void);

/* Call after both threads have ended. */
void ak_host_close(void);

#endif
