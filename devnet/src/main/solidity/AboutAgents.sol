// SPDX-License-Identifier: Apache-2.0
pragma solidity 0.8.30;

import {IdentityRegistry} from "./IdentityRegistry.sol";

/// What the reputation and validation registries share.
abstract contract AboutAgents {
    IdentityRegistry private immutable identity;

    constructor(IdentityRegistry identityRegistry) {
        identity = identityRegistry;
    }

    function getIdentityRegistry() external view returns (address) {
        return address(identity);
    }

    function getVersion() external pure returns (string memory) {
        return "2.0.0";
    }

    /// Reverts if the agent does not exist.
    function senderControls(uint256 agentId) internal view returns (bool) {
        return identity.isAuthorizedOrOwner(msg.sender, agentId);
    }

    /// An empty filter matches every tag.
    function matches(string memory filter, string memory tag) internal pure returns (bool) {
        return bytes(filter).length == 0 || keccak256(bytes(filter)) == keccak256(bytes(tag));
    }

    /// An empty filter matches every address.
    function matches(address[] memory filter, address party) internal pure returns (bool) {
        for (uint256 i = 0; i < filter.length; i++) {
            if (filter[i] == party) return true;
        }
        return filter.length == 0;
    }
}
